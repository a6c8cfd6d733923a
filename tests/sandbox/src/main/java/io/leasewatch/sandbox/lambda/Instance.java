package io.leasewatch.sandbox.lambda;

import com.sun.net.httpserver.HttpExchange;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.process.Child;
import io.leasewatch.sandbox.process.Launch;
import io.leasewatch.sandbox.process.Processes;
import io.leasewatch.sandbox.process.Server;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One execution environment: a JVM, and the Runtime API that it polls. */
final class Instance {
    private static final String API = "/2018-06-01/runtime/";
    private static final Duration INIT_PATIENCE = Duration.ofMinutes(2);

    private record Result(boolean failed, String payload) {}

    /** The timeout runs from when the runtime takes the event, as initialisation is not charged to it. */
    private record Work(
            String id,
            String event,
            Duration timeout,
            CompletableFuture<Instant> taken,
            CompletableFuture<Result> result) {}

    private final BlockingQueue<Work> inbox = new LinkedBlockingQueue<>();
    private final Instant createdAt = Instant.now();
    private final String functionArn;
    private final Server api;
    private final Child child;
    private volatile @Nullable Work current;
    private volatile @Nullable String initError;
    private volatile boolean exited;
    private boolean warm;

    Instance(Processes processes, String functionArn, Launch launch) {
        this.functionArn = functionArn;
        api = processes.serve("runtime-api", this::serve);
        child = launch.env("AWS_LAMBDA_RUNTIME_API", api.url().substring("http://".length()))
                .start();
        processes.thread("instance", () -> {
            if (child.exitsWithin(Duration.ofDays(365))) {
                exited = true;
                failCurrent();
                api.close();
            }
        });
    }

    Invocation invoke(String event, Duration timeout) {
        Instant at = Instant.now();
        Work work = new Work(
                UUID.randomUUID().toString(), event, timeout, new CompletableFuture<>(), new CompletableFuture<>());
        current = work;
        inbox.add(work);
        if (exited) {
            failCurrent();
        }
        Instant taken = at;
        Result result;
        try {
            taken = work.taken().get(INIT_PATIENCE.toSeconds(), TimeUnit.SECONDS);
            result = work.result().get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            kill();
            result = error("Sandbox.Timedout", "Task timed out after " + timeout.toSeconds() + ".00 seconds");
        } catch (InterruptedException | ExecutionException e) {
            kill();
            Thread.currentThread().interrupt();
            result = error("Runtime.ExitError", "The invocation was abandoned");
        }
        Duration init = warm ? Duration.ZERO : Duration.between(createdAt, taken);
        warm = true;
        return new Invocation(at, result.failed(), result.payload(), init, Duration.between(taken, Instant.now()));
    }

    Child child() {
        return child;
    }

    void kill() {
        child.kill();
    }

    private void failCurrent() {
        Work work = current;
        String cause = initError;
        if (work != null) {
            work.taken().complete(Instant.now());
            work.result()
                    .complete(
                            cause == null
                                    ? error(
                                            "Runtime.ExitError",
                                            "Runtime exited with error: exit status " + child.awaitExit())
                                    : new Result(true, cause));
        }
    }

    private void serve(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        String body = Server.body(exchange);
        Work work = current;
        if (path.equals(API + "invocation/next")) {
            deliver(exchange);
        } else if (path.equals(API + "init/error")) {
            initError = body;
            Server.reply(exchange, 202, Map.of(), "{}");
        } else if (work == null || !path.startsWith(API + "invocation/" + work.id() + "/")) {
            Server.reply(
                    exchange,
                    400,
                    Map.of(),
                    Json.object("errorType", "InvalidRequestID").toString());
        } else if (Invocation.isTooLarge(body)) {
            kill(
                    work,
                    error(
                            "Function.ResponseSizeTooLarge",
                            "Response payload size exceeded maximum allowed payload size (6291556 bytes)."));
        } else if (path.endsWith("/error") && body.contains("OutOfMemoryError")) {
            kill(work, new Result(true, body)); // The runtime is about to exit, so it must not be given another event.
        } else {
            Server.reply(exchange, 202, Map.of(), "{}");
            work.result().complete(new Result(path.endsWith("/error"), body));
        }
    }

    private void kill(Work work, Result result) {
        current = null;
        kill();
        work.result().complete(result);
    }

    private void deliver(HttpExchange exchange) throws IOException {
        try {
            Work work = inbox.take();
            Instant now = Instant.now();
            work.taken().complete(now);
            Server.reply(
                    exchange,
                    200,
                    Map.of(
                            "Content-Type",
                            "application/json",
                            "Lambda-Runtime-Aws-Request-Id",
                            work.id(),
                            "Lambda-Runtime-Deadline-Ms",
                            "" + now.plus(work.timeout()).toEpochMilli(),
                            "Lambda-Runtime-Invoked-Function-Arn",
                            functionArn),
                    work.event());
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        }
    }

    private static Result error(String type, String message) {
        return new Result(
                true, Json.object("errorType", type, "errorMessage", message).toString());
    }
}
