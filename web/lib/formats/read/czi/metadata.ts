// What a CZI file's XML says about its channels, scenes and pixel size.
import { contentAt, elementsOf, textIn, type XmlElement } from '../../codecs/xml.ts';
import type { Dimension } from '../../data/metadata.ts';
import { type Channel, inMicrometres } from '../../data/microscope.ts';
import { meanStep } from '../../data/trends.ts';
import { spacing, tidy } from '../../data/units.ts';

export interface CziMetadata {
  channels: Channel[];
  sceneNames: Map<number, string | undefined>;
  /** The spacing along a dimension, by its letter, in a picture that is `downsampling` times smaller. */
  stepAlong(letter: string, downsampling?: number): Pick<Dimension, 'step' | 'unit'>;
}

function channelOf({ attributes, content }: XmlElement, displayed: XmlElement | undefined): Channel {
  const name = attributes.Name || displayed?.attributes.Name;
  const band = /^([\d.]+)-([\d.]+)$/.exec(textIn(contentAt(content, 'DetectionWavelength'), 'Ranges'));
  return {
    name,
    wavelength: Number(textIn(content, 'EmissionWavelength')) || (Number(band?.[1]) + Number(band?.[2])) / 2,
    // A confocal's detector of transmitted light is recorded as epifluorescence, and is known only by its name.
    transmitted: textIn(content, 'IlluminationType') === 'Transmitted' || /^(T[ -]?PMT|ESID)/.test(name ?? ''),
  };
}

/** The time points are given as an interval, or as a list whose mean step is taken. */
function secondsPerStep(positions: string): number {
  const offsets = textIn(positions, 'Offsets').split(/\s+/).map(Number);
  return tidy(Number(textIn(positions, 'Increment')) || meanStep(offsets));
}

export function metadataOf(xml: string): CziMetadata {
  const dimensions = contentAt(xml, 'Information', 'Dimensions');
  const described = elementsOf(contentAt(dimensions, 'Channels'), 'Channel');
  const displayed = elementsOf(contentAt(xml, 'DisplaySetting', 'Channels'), 'Channel');
  const scenes = elementsOf(dimensions, 'Scene').map(({ attributes }) => attributes);
  const distances = elementsOf(contentAt(xml, 'Scaling', 'Items'), 'Distance');
  return {
    channels: (described.length > 0 ? described : displayed).map((channel, c) => channelOf(channel, displayed[c])),
    sceneNames: new Map(scenes.map(({ Index, Name }) => [Number(Index), Name])),
    stepAlong(letter, downsampling = 1) {
      if (letter === 'T') return spacing(secondsPerStep(contentAt(dimensions, 'T', 'Positions')), 's');
      const metres = textIn(distances.find(({ attributes }) => attributes.Id === letter)?.content ?? '', 'Value');
      return inMicrometres(Number(metres) * 1e6 * downsampling);
    },
  };
}
