package io.leasewatch.adapters.aws;

import java.net.ConnectException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Objects;
import java.util.stream.Stream;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;

/** For a call that must not be repeated, such as StopTask: how to make it once, and whether a failed one went out. */
public final class SingleAttempt {
    private SingleAttempt() {}

    /** Turns off the client's retries for one request. */
    public static AwsRequestOverrideConfiguration once() {
        return AwsRequestOverrideConfiguration.builder()
                .addPlugin(client -> client.overrideConfiguration(client.overrideConfiguration().toBuilder()
                        .retryStrategy(AwsRetryStrategy.doNotRetry())
                        .build()))
                .build();
    }

    public static AwsRequestOverrideConfiguration once(Duration limit) {
        return once().toBuilder()
                .apiCallTimeout(limit.toMillis() > 0 ? limit : Duration.ofMillis(1))
                .build();
    }

    /** True only if no connection was made. After any other failure, the request may have arrived. */
    public static boolean neverSent(RuntimeException failure) {
        return Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
                .anyMatch(cause -> cause instanceof ConnectException || cause instanceof UnknownHostException);
    }
}
