// What a person is told of a result. `--json` gives all of it.
import type { Dataset, Fitted, Warning } from '../lib/index.ts';

export const noteLines = ({ metadata }: Dataset): string[] => (metadata.notes ?? []).map((note) => `Note: ${note}`);

export const warningLines = (warnings: Warning[] = []): string[] =>
  warnings.map(({ message }) => `Warning: ${message}`);

export function fitLines({ model, report }: Fitted): string[] {
  const isNamed = model.sources?.some((name, j) => name !== `Source ${j + 1}`);
  const names = isNamed ? ` (${model.sources?.join(', ')})` : '';
  return [
    `Sources: ${model.mixing[0]?.length}${names}. Kind: ${report.kind}. Method: ${report.method}.`,
    ...warningLines(report.warnings),
  ];
}
