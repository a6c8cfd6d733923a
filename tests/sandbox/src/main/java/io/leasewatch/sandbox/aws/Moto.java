package io.leasewatch.sandbox.aws;

import io.leasewatch.sandbox.process.Http;
import io.leasewatch.sandbox.process.Ports;
import io.leasewatch.sandbox.process.Processes;
import java.net.http.HttpClient;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** moto's server, started on first use. It takes no locks, so it gets one call at a time. */
final class Moto implements Handler {
    private static final Set<String> PASSED =
            Set.of("authorization", "content-type", "x-amz-target", "x-amzn-query-mode");

    private final HttpClient client = Http.client().build();
    private final Processes processes;
    private @Nullable String url;

    Moto(Processes processes) {
        this.processes = processes;
    }

    synchronized String url() {
        if (url == null) {
            int port = Ports.free();
            processes
                    .tool("python", "-m", "moto.server", "-H", "127.0.0.1", "-p", "" + port)
                    .env("AWS_ACCESS_KEY_ID", "testing")
                    .env("AWS_SECRET_ACCESS_KEY", "testing")
                    .start()
                    .awaitReady(() -> Ports.isOpen(port));
            url = "http://127.0.0.1:" + port;
        }
        return url;
    }

    @Override
    public synchronized Reply handle(Request request) {
        Map<String, String> headers = new HashMap<>(request.headers());
        headers.keySet().retainAll(PASSED);
        headers.put("x-moto-account-id", request.caller().account());
        String path = request.path().replaceFirst("^/sts/+", "/"); // As Vault is told to call STS.
        var response = Http.send(client, request.method(), url() + path, headers, request.body());
        Map<String, String> kept = new HashMap<>();
        for (String name : List.of("content-type", "x-amzn-errortype", "x-amzn-query-error")) {
            response.headers().firstValue(name).ifPresent(value -> kept.put(name, value));
        }
        return new Reply(response.statusCode(), kept, response.body());
    }
}
