package io.leasewatch.adapters.ssm;

import io.leasewatch.core.reload.Outcome;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;

/** How a call that starts a command is made, and what its failure proves. */
final class Calls {
    private Calls() {}

    /** One attempt, whatever retries the client has. */
    static AwsRequestOverrideConfiguration once(Duration limit) {
        return AwsRequestOverrideConfiguration.builder()
                .apiCallTimeout(limit.toMillis() > 0 ? limit : Duration.ofMillis(1))
                .addPlugin(client -> client.overrideConfiguration(client.overrideConfiguration().toBuilder()
                        .retryStrategy(AwsRetryStrategy.doNotRetry())
                        .build()))
                .build();
    }

    /**
     * Only a refusal, or a connection never made, proves that nothing ran. AWS's message is left out, since it can
     * quote the request.
     *
     * @param fixes what to do about each error code
     */
    static Outcome failed(String call, RuntimeException failure, Map<String, String> fixes) {
        if (failure instanceof AwsServiceException answer) {
            String code =
                    answer.awsErrorDetails() == null || answer.awsErrorDetails().errorCode() == null
                            ? "HTTP " + answer.statusCode()
                            : answer.awsErrorDetails().errorCode();
            if (answer.statusCode() / 100 != 4) {
                return Outcome.unknown(call + " answered " + code);
            }
            String fix = fixes.get(code);
            return Outcome.neverStarted(call + " was refused with " + code + (fix == null ? "" : "; " + fix));
        }
        boolean unsent = Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
                .anyMatch(cause -> cause instanceof ConnectException || cause instanceof UnknownHostException);
        return unsent
                ? Outcome.neverStarted("the endpoint for " + call + " could not be reached")
                : Outcome.unknown(
                        call + " gave no answer (" + failure.getClass().getSimpleName() + ")");
    }
}
