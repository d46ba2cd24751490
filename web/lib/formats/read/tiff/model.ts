// The model that a TIFF file from Unblend carries.
import { buffered } from '../../bytes/bytes.ts';
import { ofBlob } from '../../bytes/handles.ts';
import { elementsOf, textIn } from '../../codecs/xml.ts';
import { directoriesOf } from './directory.ts';
import { imagejTexts } from './imagej.ts';
import { modelNamespace } from './tags.ts';

/** The model's JSON, from ImageJ's Show Info or from an annotation in the OME-XML. */
export async function modelTextIn(tiff: Blob): Promise<string | undefined> {
  for await (const first of directoriesOf(buffered(ofBlob(tiff, '')))) {
    if ((await first.text('software')) !== 'Unblend') return undefined;
    const [info] = await imagejTexts(first, 'info');
    const comments = elementsOf(await first.text('description'), 'CommentAnnotation');
    const own = comments.find(({ attributes }) => attributes.Namespace === modelNamespace);
    return own ? textIn(own.content, 'Value') : info;
  }
}
