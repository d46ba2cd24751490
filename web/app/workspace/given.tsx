import { Button } from '../ui/controls.tsx';

/** Something that the user has told the fit, and can take back. */
export function Given({ children, onRemove }: { children: string; onRemove(): void }) {
  return (
    <div class="row spread given">
      {children}
      <Button kind="quiet" aria-label={`Remove: ${children}`} onClick={onRemove}>
        Remove
      </Button>
    </div>
  );
}
