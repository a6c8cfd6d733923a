package io.leasewatch.adapters.notify;

import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import io.leasewatch.adapters.Lazy;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.call.Deadline;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** Posts to a destination. No error holds its URL or its reply, which may repeat the URL or a key. */
final class Webhooks {
    private static final Duration TIMEOUT = Duration.ofSeconds(8);
    private static final int ATTEMPTS = 3;
    private static final int NO_ANSWER = 0;
    private static final int TOO_MANY = 429;

    /** It follows no redirect, which would take the credentials elsewhere. */
    private final Lazy<HttpClient> client = new Lazy<>(
            () -> HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build());

    private record Reply(int status, Duration retryAfter) {}

    /** @throws Unavailable if it was not accepted by the caller's deadline */
    void post(Destination destination, String body) {
        Deadline deadline = Deadline.current();
        // Slack takes one message a second. When many services are at risk at once, each waits its turn for as long as
        // it can.
        RetryPolicy<Reply> whileThrottled = RetryPolicy.<Reply>builder()
                .handleIf((reply, error) -> reply != null
                        && reply.status() == TOO_MANY
                        && fits(reply.retryAfter().plusSeconds(2), deadline))
                .withMaxRetries(-1)
                .withDelayFn(attempt -> attempt.getLastResult()
                        .retryAfter()
                        .plusMillis(ThreadLocalRandom.current().nextInt(1000)))
                .build();
        RetryPolicy<Reply> whileFailing = RetryPolicy.<Reply>builder()
                .handleIf((reply, error) ->
                        reply != null && passing(reply.status()) && fits(Duration.ofSeconds(2), deadline))
                .withMaxAttempts(ATTEMPTS)
                .withBackoff(Duration.ofMillis(250), Duration.ofSeconds(1))
                .build();
        int status = Failsafe.with(whileFailing, whileThrottled)
                .get(() -> once(destination, body, deadline))
                .status();
        if (status == NO_ANSWER) {
            throw new Unavailable(
                    "it did not answer; check its url, and that it is on the internet with a public CA's certificate");
        }
        if (status / 100 != 2) {
            throw new Unavailable("it answered " + status
                    + (passing(status) || status == TOO_MANY
                            ? "; check that service's status"
                            : "; check its url and key in the secret"));
        }
    }

    private static boolean passing(int status) {
        return status == NO_ANSWER || status == 408 || status >= 500;
    }

    private static boolean fits(Duration time, Deadline deadline) {
        return deadline.left(time).equals(time);
    }

    private Reply once(Destination destination, String body, Deadline deadline) {
        HttpRequest.Builder request = HttpRequest.newBuilder(destination.url())
                .timeout(deadline.left(TIMEOUT).plusMillis(1))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(body));
        if (destination.authorization() != null) {
            request.header("Authorization", destination.authorization());
        }
        try {
            // The timeout ends with the headers, so the body is not waited for.
            HttpResponse<InputStream> response =
                    client.get().send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
            response.body().close();
            String seconds = response.headers()
                    .firstValue("Retry-After")
                    .filter(text -> text.matches("[1-9]\\d{0,5}"))
                    .orElse("1");
            return new Reply(response.statusCode(), Duration.ofSeconds(Long.parseLong(seconds)));
        } catch (IOException e) {
            return new Reply(NO_ANSWER, Duration.ZERO);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Unavailable("the wait for it was interrupted");
        }
    }
}
