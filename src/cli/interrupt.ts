/** The first Ctrl-C aborts `signal`, so that work can stop cleanly. A second ends the process at once. */
export async function interruptible<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  let firstSignalAt = 0;
  const onSignal = () => {
    // npm repeats the Ctrl-C that the terminal has already sent, so a second signal within 500 ms is ignored.
    if (controller.signal.aborted && performance.now() - firstSignalAt > 500) process.exit(130);
    firstSignalAt ||= performance.now();
    controller.abort();
  };
  process.on('SIGINT', onSignal).on('SIGTERM', onSignal);
  try {
    return await work(controller.signal);
  } finally {
    process.off('SIGINT', onSignal).off('SIGTERM', onSignal);
  }
}
