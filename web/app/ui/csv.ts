// Tables that the page itself writes. Their library is loaded when first needed.

/** Text that a spreadsheet would take for a formula stays text. */
export async function csvOf(rows: (string | number | undefined)[][]): Promise<Blob> {
  const { default: papa } = await import('papaparse');
  return new Blob([papa.unparse(rows, { escapeFormulae: true }), '\r\n'], { type: 'text/csv' });
}
