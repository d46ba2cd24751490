// Files that reach the page by a drop, a pick or a paste.
import { signal } from '@preact/signals';
import { loadModel } from '../../../lib/index.ts';
import { stemOf } from '../../ui/format.ts';
import { originOf } from '../input.ts';
import { failure, runJob } from '../jobs.ts';
import { modelCarrierAmong } from './carried-model.ts';
import { dataInFolder, droppedFiles } from './folders.ts';
import { adopt, start } from './opening.ts';

const isModel = ({ name }: File): boolean => /\.json$/i.test(name);

/** A model among the files is applied to the others, or else to the work in hand. */
export async function receive(files: File[]): Promise<void> {
  const modelFile = files.find(isModel) ?? (await modelCarrierAmong(files));
  const data = files.filter((file) => file !== modelFile && !isModel(file));
  if (!modelFile) return start(originOf(data));
  const model = await runJob('Reading the model', () => loadModel(modelFile));
  if (model) await adopt(stemOf(modelFile.name), model, data.length > 0 ? originOf(data) : undefined);
}

/** Opens the files of a folder, which are named by their paths, as one input. */
export async function receiveFolder(all: File[]): Promise<void> {
  const { files, leftOut } = dataInFolder(all);
  if (files.length === 0) failure.value = 'That folder holds no files.';
  else await start({ ...originOf(files), leftOut });
}

async function receiveEntries(entries: FileSystemEntry[]): Promise<void> {
  const files = await runJob('Listing the folder', ({ signal }) => droppedFiles(entries, signal));
  if (files) await receiveFolder(files);
}

/** Whether files are being held over the page. */
export const hovering = signal(false);

/** Makes the whole window take drops and pastes, until the signal is aborted. */
export function takeFiles(signal: AbortSignal): void {
  function take(event: Event, transfer: DataTransfer | null): void {
    hovering.value = false;
    const files = [...(transfer?.files ?? [])];
    // A button may have taken them for its own purpose.
    if (files.length === 0 || event.defaultPrevented) return;
    event.preventDefault();
    const entries = [...(transfer?.items ?? [])].flatMap((item) => item.webkitGetAsEntry() ?? []);
    void (entries.some(({ isDirectory }) => isDirectory) ? receiveEntries(entries) : receive(files));
  }
  function hover(event: DragEvent): void {
    hovering.value = event.dataTransfer?.types.includes('Files') ?? false;
    if (hovering.value) event.preventDefault();
  }
  function paste(event: ClipboardEvent): void {
    // Cells that are copied from a spreadsheet come as text, often with a picture of themselves.
    const text = event.clipboardData?.getData('text/plain') ?? '';
    if (event.target instanceof HTMLInputElement) return;
    if (/\d.*\n.*\d/s.test(text.trim())) void receive([new File([text], 'Pasted table.txt')]);
    else take(event, event.clipboardData);
  }
  addEventListener('dragover', hover, { signal });
  addEventListener('dragleave', (event) => (hovering.value &&= event.relatedTarget !== null), { signal });
  addEventListener('drop', (event) => take(event, event.dataTransfer), { signal });
  addEventListener('paste', paste, { signal });
}
