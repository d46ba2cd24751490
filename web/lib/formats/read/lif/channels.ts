// What a LIF image's settings say about its channels.
import { contentAt, elementsOf, textIn, type XmlElement } from '../../codecs/xml.ts';
import type { Channel } from '../../data/microscope.ts';

/** The active detectors of each pass of a confocal scan, which are the channels in their order. */
function detectorsOf(image: string): Channel[] {
  const passesIn = (xml: string) => elementsOf(xml, 'ATLConfocalSettingDefinition');
  const sequence = passesIn(contentAt(image, 'LDM_Block_Sequential_List'));
  return (sequence.length > 0 ? sequence : passesIn(image).slice(0, 1)).flatMap(({ content }) => {
    const bands = elementsOf(contentAt(content, 'Spectro'), 'MultiBand').map(({ attributes }) => attributes);
    const active = elementsOf(content, 'Detector').filter(({ attributes }) => attributes.IsActive === '1');
    return active.map(({ attributes: { Channel, Name, ScanType } }) => {
      const band = bands.find((each) => each.Channel === Channel);
      return {
        name: band?.DyeName,
        wavelength: (Number(band?.LeftWorld) + Number(band?.RightWorld)) / 2,
        transmitted: ScanType === 'TLD' || /trans/i.test(Name ?? ''),
      };
    });
  });
}

/** The filter cubes and lamps of a widefield microscope, which are the channels in their order. */
function cubesOf(image: string): Channel[] {
  return elementsOf(contentAt(image, 'WideFieldChannelConfigurator'), 'WideFieldChannelInfo').map(({ attributes }) => {
    const transmitted = attributes.ContrastingMethodName?.startsWith('TL');
    return {
      name: attributes.UserDefName,
      wavelength: transmitted ? undefined : Number(attributes.EmissionWavelength),
      transmitted,
    };
  });
}

/** The dye that newer versions of LAS X record with the channel itself. */
function dyeOf({ content }: XmlElement): string {
  const property = elementsOf(content, 'ChannelProperty').find((each) => textIn(each.content, 'Key') === 'DyeName');
  return textIn(property?.content ?? '', 'Value');
}

/** One entry for each of the image's `described` channels. Settings that count other channels are not used. */
export function channelsOf(image: string, described: XmlElement[]): Channel[] {
  const fromSettings = [detectorsOf(image), cubesOf(image)].find(({ length }) => length === described.length);
  return described.map((channel, c) => ({ ...fromSettings?.[c], name: dyeOf(channel) || fromSettings?.[c]?.name }));
}
