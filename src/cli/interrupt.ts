/** The first Ctrl-C aborts `signal`, so that work can stop in good order. A second ends the process at once. */
export async function interruptible<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  let heardAt = 0;
  const hear = () => {
    // npm passes on the Ctrl-C that the terminal has already sent.
    if (controller.signal.aborted && performance.now() - heardAt > 500) process.exit(130);
    heardAt ||= performance.now();
    controller.abort();
  };
  process.on('SIGINT', hear).on('SIGTERM', hear);
  try {
    return await work(controller.signal);
  } finally {
    process.off('SIGINT', hear).off('SIGTERM', hear);
  }
}
