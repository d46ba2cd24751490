/** Lets the browser handle input and draw, between two parts of long work. Unlike a timer, it is quick in a hidden tab too. */
export function pause(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });
}
