// The download beside the heading, which gives what the viewer shows.
import { kinds } from '../kinds/index.ts';
import { channelViewsOf } from '../work/channel-views.ts';
import { shownView } from '../work/preview.ts';
import { kindOf, type Work } from '../work/session.ts';
import { canSave, formatNames, formatsOf, isOrdinaryColour, saveChannels, saveSources } from './files.ts';
import { savePictures } from './pictures.ts';

export function mainDownload(now: Work): { label: string; save(): unknown } {
  const { input, result } = now;
  const { view } = kinds[kindOf(now)];
  if (view.type === 'pictures' && view.downloadsAsShown) return { label: 'pictures', save: () => savePictures(input) };
  const [format] = formatsOf(now);
  const channels = channelViewsOf(now)[shownView.value];
  if (!result || !channels || !canSave(channels, input)) {
    return { label: formatNames[format], save: () => result && saveSources(input, result.model, format) };
  }
  const label = `${channels.remix ? 'cleaned' : 'corrected'} ${formatNames[format]}`;
  return isOrdinaryColour(input)
    ? { label: 'colour TIFF', save: () => saveChannels(channels, input, result.model, 'ome-tiff') }
    : { label, save: () => saveChannels(channels, input, result.model, format) };
}
