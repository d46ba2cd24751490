/** Long enough for the browser to have opened the file. */
const addressLifetime = 60_000;

export function download(name: string, content: Blob): void {
  const link = Object.assign(document.createElement('a'), { href: URL.createObjectURL(content), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), addressLifetime);
}
