package io.leasewatch.cli.terminal;

import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** One line that is written over each second on a terminal, and elsewhere a new line now and then. */
final class Progress {
    private static final String ERASE = "\r\033[K";
    private static final int WIDTH = 70;
    private static final int SECONDS_BETWEEN_LOG_LINES = 10;

    private final Terminal terminal;
    private final Supplier<String> status;
    private final CountDownLatch ended = new CountDownLatch(1);
    private final long start = System.nanoTime();

    Progress(Terminal terminal, Supplier<String> status) {
        this.terminal = terminal;
        this.status = status;
        var ticker = new Thread(this::tick, "progress");
        ticker.setDaemon(true);
        ticker.start();
    }

    private void tick() {
        try {
            while (!ended.await(terminal.live() ? 1 : SECONDS_BETWEEN_LOG_LINES, TimeUnit.SECONDS)) {
                show();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void show() {
        if (ended.getCount() == 0) {
            return;
        }
        String text = Text.clean(status.get());
        String elapsed = " (" + Times.format(Duration.ofNanos(System.nanoTime() - start)) + ")";
        // A line that wraps could not be erased.
        write(
                terminal.live()
                        ? ERASE + text.substring(0, Math.min(text.length(), WIDTH)) + elapsed
                        : text + elapsed + "\n");
    }

    synchronized void end() {
        ended.countDown();
        if (terminal.live()) {
            write(ERASE);
        }
    }

    private void write(String text) {
        terminal.err().writer().print(text);
        terminal.err().writer().flush();
    }
}
