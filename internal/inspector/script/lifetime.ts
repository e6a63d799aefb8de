// All that the inspector hooks into Firefox is undone when it stops.

const undoing: (() => void)[] = [];

export function onStop(undo: () => void): void {
  undoing.push(undo);
}

export function stop(): void {
  for (const undo of undoing.splice(0).reverse()) quietly(undo);
}

/** For work beside a page, which may go away at any moment. A failure must not reach Firefox's own code. */
export function quietly(work: () => void): void {
  try {
    work();
  } catch (error) {
    console.error("inspector:", error);
  }
}

export function observe<T>(topic: string, heard: (subject: T, detail: string) => void): void {
  const observer = (subject: T, _topic: string, detail = "") => quietly(() => heard(subject, detail));
  Services.obs.addObserver(observer, topic);
  onStop(() => Services.obs.removeObserver(observer, topic));
}

export function receive<T>(manager: MessageManager, name: string, heard: (data: T) => void): void {
  const listener = ({ data }: { data: T }) => quietly(() => heard(data));
  manager.addMessageListener(name, listener);
  onStop(() => manager.removeMessageListener(name, listener));
}
