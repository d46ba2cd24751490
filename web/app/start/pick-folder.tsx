import { useRef } from 'preact/hooks';
import { Button } from '../ui/controls.tsx';
import { pickedFiles } from '../work/opening/folders.ts';
import { receiveFolder } from '../work/opening/incoming-files.ts';

export function PickFolder() {
  const input = useRef<HTMLInputElement>(null);
  function picked({ currentTarget }: { currentTarget: HTMLInputElement }) {
    const files = pickedFiles([...(currentTarget.files ?? [])]);
    // Otherwise the same folder could not be picked again.
    currentTarget.value = '';
    void receiveFolder(files);
  }
  return (
    <>
      <Button onClick={() => input.current?.click()}>Choose a folder</Button>
      <input ref={input} type="file" {...{ webkitdirectory: true }} hidden onChange={picked} />
    </>
  );
}
