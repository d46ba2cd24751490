import './start.css';
import { BatchCard } from '../batch/batch-card.tsx';
import { PickFiles } from '../ui/actions.tsx';
import { receive } from '../work/opening/incoming-files.ts';
import { start } from '../work/opening/opening.ts';
import { PickFolder } from './pick-folder.tsx';
import { type Sample, samples } from './samples.ts';
import { Recents, SavedModels } from './stored-lists.tsx';

const formats = {
  Microscopes: 'CZI, ND2, LIF, OIB, LSM, OME-TIFF, OME-Zarr',
  'Slides and pictures': 'SVS, QPTIFF, TIFF, PNG, JPEG, ENVI',
  Spectrometers: 'SPC, WDF, OPUS, Omnic, JCAMP-DX',
  'Tables and recordings': 'CSV, xlsx, MATLAB, HDF5, npy, EDF, BDF, WAV',
};

function SampleButton({ name, title, about, kind, place }: Sample & { place: number }) {
  const open = () => start({ id: name, name: title, example: name, kind, files: [], read: {} });
  return (
    <button type="button" class="sample" onClick={open}>
      <span class="thumbnail" style={{ '--place': place }} />
      <b>{title}</b> <span class="muted">{about}</span>
    </button>
  );
}

export function Start() {
  return (
    <div class="start">
      <header>
        <h1 tabIndex={-1}>Separate what got mixed</h1>
        <p>
          Unblend finds the sources in mixed images, spectra and signals. It works in your browser, and nothing is
          uploaded.
        </p>
      </header>
      <section class="drop" aria-label="Your files">
        <div class="row">
          <PickFiles kind="primary" onPick={receive}>
            Choose files
          </PickFiles>
          <PickFolder />
        </div>
        <p>or drop or paste them anywhere: one file with several channels, or one file for each</p>
        <dl class="formats">
          {Object.entries(formats).map(([use, names]) => (
            <div key={use}>
              <dt>{use}</dt>
              <dd class="muted">{names}</dd>
            </div>
          ))}
        </dl>
      </section>
      <BatchCard />
      <section class="stack" aria-label="Samples">
        <h2>Or try a drawn sample</h2>
        <div class="samples">
          {samples.map((sample, i) => (
            <SampleButton key={sample.name} {...sample} place={i / (samples.length - 1)} />
          ))}
        </div>
      </section>
      <div class="columns">
        <Recents />
        <SavedModels />
      </div>
    </div>
  );
}
