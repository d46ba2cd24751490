import { useEffect, useState } from 'preact/hooks';

/** The latest value that `compute` has resolved to. It is computed again when `inputs` change. A failure gives none. */
export function useAsync<T>(compute: () => Promise<T>, inputs: unknown[]): T | undefined {
  const [value, setValue] = useState<T>();
  useEffect(() => {
    let wanted = true;
    const settle = (result?: T) => wanted && setValue(result);
    compute().then(settle, () => settle());
    return () => {
      wanted = false;
    };
  }, inputs);
  return value;
}
