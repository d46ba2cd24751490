// What a person is told of a result. `--json` gives all of it.
import type { Dataset, Fitted, Model, Warning } from '../lib/index.ts';

export const noteLines = ({ metadata }: Dataset): string[] => (metadata.notes ?? []).map((note) => `Note: ${note}`);

export const warningLines = (warnings: Warning[] = []): string[] =>
  warnings.map(({ message }) => `Warning: ${message}`);

const onlyTheseMixtures =
  "Note: The model's channels are mixtures, so it suits no others. Fit with --transpose for a model of the spectra.";

/** What must be known of a model that is to serve other files. */
export const reuseLines = ({ spectraAlong }: Model): string[] =>
  spectraAlong === 'samples' ? [onlyTheseMixtures] : [];

export function fitLines({ model, report }: Fitted): string[] {
  const isNamed = model.sources?.some((name, j) => name !== `Source ${j + 1}`);
  const names = isNamed ? ` (${model.sources?.join(', ')})` : '';
  return [
    `Sources: ${model.mixing[0]?.length}${names}. Kind: ${report.kind}. Method: ${report.method}.`,
    ...warningLines(report.warnings),
  ];
}
