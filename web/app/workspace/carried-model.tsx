import { encodeModel } from '../../lib/index.ts';
import { PickFiles } from '../ui/actions.tsx';
import { useAsync } from '../ui/async.ts';
import { Button, Notice } from '../ui/controls.tsx';
import { download } from '../ui/download.ts';
import { stemOf } from '../ui/format.ts';
import { type Origin, originOf } from '../work/input.ts';
import { modelCarriedBy } from '../work/opening/carried-model.ts';
import { adopt } from '../work/opening/opening.ts';

/** Offers the model of an input that Unblend itself has written. */
export function CarriedModel({ files: [file, ...others], name }: Origin) {
  const model = useAsync(async () => (file && others.length === 0 ? modelCarriedBy(file) : undefined), [file]);
  if (!model) return null;
  return (
    <Notice>
      <div class="row">
        <span>This file is a result from Unblend, and carries the model that made it.</span>
        <PickFiles onPick={(files) => adopt(stemOf(name), model, originOf(files))}>
          Apply that model to a file
        </PickFiles>
        <Button onClick={() => download(`${stemOf(name)}-model.json`, encodeModel(model))}>Download that model</Button>
      </div>
    </Notice>
  );
}
