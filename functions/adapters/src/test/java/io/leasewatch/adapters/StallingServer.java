package io.leasewatch.adapters;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.leasewatch.core.call.Deadline;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** A server on loopback that never finishes a reply while it is open. */
public final class StallingServer implements AutoCloseable {
    public enum Stall {
        BEFORE_THE_HEADERS,
        AFTER_THE_HEADERS,
        /** It keeps sending spaces, so that no read ever times out. */
        TRICKLING
    }

    private final AtomicInteger requests = new AtomicInteger();
    private final CountDownLatch closed = new CountDownLatch(1);
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;

    public StallingServer(Stall stall) throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(threads);
        server.createContext("/", exchange -> serve(exchange, stall));
        server.start();
    }

    public String address() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    public int requests() {
        return requests.get();
    }

    /** Repeats the call with ever longer deadlines until a request arrives: a cold client can use up a short one. */
    public void callWithDeadlines(Runnable call) {
        for (Duration time = Duration.ofMillis(300); requests() == 0; time = time.multipliedBy(2)) {
            Deadline.in(time, Clock.systemUTC()).run(call);
        }
    }

    private void serve(HttpExchange exchange, Stall stall) throws IOException {
        exchange.getRequestBody().readAllBytes();
        requests.incrementAndGet();
        if (stall != Stall.BEFORE_THE_HEADERS) {
            exchange.sendResponseHeaders(200, 1_000_000);
            exchange.getResponseBody().write('{');
            exchange.getResponseBody().flush();
        }
        try {
            while (!closed.await(100, TimeUnit.MILLISECONDS)) {
                if (stall == Stall.TRICKLING) {
                    exchange.getResponseBody().write(' ');
                    exchange.getResponseBody().flush();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        closed.countDown();
        server.stop(0);
        threads.shutdown();
    }
}
