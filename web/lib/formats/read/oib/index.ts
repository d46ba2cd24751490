// Olympus OIB: a compound file with settings as INI text, and one TIFF file for each plane.
import { sizeOf } from '../../../signals.ts';
import { type Bytes, readWhole, utf16 } from '../../bytes/bytes.ts';
import { damaged, unsupported } from '../../bytes/refusals.ts';
import { placeOf } from '../../data/chunked.ts';
import { openImage } from '../../data/images.ts';
import { type Channel, inMicrometres, microscopeStack } from '../../data/microscope.ts';
import { type Context, lengthsOf, type Piece, type Stack } from '../../data/stack.ts';
import { spacing } from '../../data/units.ts';
import { open as openTiff } from '../tiff/index.ts';
import { withFiji } from '../unsupported.ts';
import { streamsOf } from './compound.ts';

type Section = Record<string, string | undefined>;

/** The letters that number the planes in their file names, slowest first. L counts wavelengths. */
const axisNames = { T: 'time', Z: 'z', L: 'channel', C: 'channel' };
const letters = Object.keys(axisNames);

async function sectionsOf(stream: Bytes): Promise<Map<string, Section>> {
  const sections = utf16(await readWhole(stream)).split(/^\[/m);
  const entriesOf = (text: string) => [...text.matchAll(/^([^=\r\n]+)="?(.*?)"?$/gm)].map((match) => match.slice(1));
  return new Map(sections.map((text) => [text.split(']', 1)[0] as string, Object.fromEntries(entriesOf(text))]));
}

/** The planes' streams, each with its number along every axis. Reference pictures have other names, and are left out. */
function planesIn(contents: Section): { stream: string; numbers: number[] }[] {
  return Object.entries(contents).flatMap(([stream, path = '']) => {
    const code = /(?:^|\/)s_((?:[A-Z]\d+)+)\.tif$/.exec(path)?.[1];
    if (!code) return [];
    if (/[^TZLC\d]/.test(code))
      unsupported(`it is an OIB file with axes other than time, z and wavelength. ${withFiji}`);
    return [{ stream, numbers: letters.map((letter) => Number(new RegExp(`${letter}(\\d+)`).exec(code)?.[1] ?? 1)) }];
  });
}

function channelOf(section: Section = {}): Channel {
  const { DyeName: dye, EmissionWavelength, LightType = '' } = section;
  return {
    name: dye && !/^(None|\(null\))$/.test(dye) ? dye : section['CH Name'],
    wavelength: Number(EmissionWavelength),
    transmitted: /transmitted/i.test(LightType),
  };
}

export async function open(file: Bytes, context: Context): Promise<Stack> {
  const streams = await streamsOf(file);
  if (!streams.has('OibInfo.txt')) {
    unsupported('it is an old Excel workbook, or an instrument file in the same container. Export it as xlsx or CSV');
  }
  const streamNamed = (name = ''): Bytes => streams.get(name)?.() ?? damaged('one of its parts is missing');
  const contents = (await sectionsOf(streamNamed('OibInfo.txt'))).get('OibSaveInfo') ?? {};
  const settings = await sectionsOf(streamNamed(contents.MainFileName));
  const planes = planesIn(contents);
  const numbers = letters.map((_, i) =>
    [...new Set(planes.map((plane) => plane.numbers[i] as number))].sort((a, b) => a - b),
  );
  const lengths = numbers.map(({ length }) => length);
  const streamAt = new Map(planes.map((plane) => [`${plane.numbers}`, plane.stream]));
  if (planes.length === 0 || streamAt.size !== sizeOf(lengths)) damaged('its planes do not make a whole stack');

  const numbersOf = (layer: number) => placeOf(layer, lengths).map((at, i) => numbers[i]?.[at] as number);
  const openPlane = (layer: number) => openTiff(streamNamed(streamAt.get(`${numbersOf(layer)}`)), { several: false });
  const first = await openPlane(0);
  const read: Stack['read'] = async (layers, top, rows) => {
    const pieces: Piece[] = [];
    for (const layer of layers) {
      const plane = await openPlane(layer);
      if (`${lengthsOf([...plane.layers, ...plane.plane])}` !== `${lengthsOf(first.plane)}`) {
        damaged('the planes of its stack differ in size');
      }
      pieces.push(...(await plane.read([0], top, rows)));
    }
    return pieces;
  };

  const axisCoded = (code: string): Section => [...settings.values()].find(({ AxisCode }) => AxisCode === code) ?? {};
  const picture = settings.get('Reference Image Parameter') ?? {};
  const [height = 0, width = 0] = lengthsOf(first.plane);
  // The interval is in nanometres.
  const depthStep = inMicrometres(Number(axisCoded('Z').Interval) / 1000);
  const axes = [
    ...Object.values(axisNames).map((name, i) => ({ name, length: lengths[i] ?? 1, ...(name === 'z' && depthStep) })),
    { name: 'y', length: height, ...spacing(picture.HeightConvertValue, picture.HeightUnit) },
    { name: 'x', length: width, ...spacing(picture.WidthConvertValue, picture.WidthUnit) },
  ];
  const sweep = axisCoded('L');
  const channelAt = (c: number): Channel => {
    const [, , band = 1, detector] = numbersOf(c);
    const channel = channelOf(settings.get(`Channel ${detector} Parameters`));
    if (lengths[letters.indexOf('L')] === 1 || channel.transmitted) return channel;
    return { wavelength: Number(sweep.StartPosition) + (band - 1) * Number(sweep.Interval) };
  };
  const metadata = { format: 'oib', bits: Number(picture.ValidBitCounts) || first.metadata.bits } as const;
  return openImage(
    [{ axes, open: () => microscopeStack({ axes, channelAt, read, metadata }, context) }],
    context.series,
  );
}
