package io.leasewatch.adapters.aws;

import io.leasewatch.core.call.Deadline;
import java.time.Duration;
import software.amazon.awssdk.awscore.AwsRequest;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.core.exception.ApiCallTimeoutException;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;

/** Gives each request a timeout that ends at the current {@link Deadline}. It covers the retries and their pauses. */
final class CallTimeouts implements ExecutionInterceptor {
    /** The limit where the deadline is further away, or there is none. */
    private static final Duration LONGEST = Duration.ofSeconds(45);

    @Override
    public SdkRequest modifyRequest(Context.ModifyRequest context, ExecutionAttributes attributes) {
        var request = (AwsRequest) context.request();
        AwsRequestOverrideConfiguration own = request.overrideConfiguration()
                .orElseGet(() -> AwsRequestOverrideConfiguration.builder().build());
        Duration left = Deadline.current().left(own.apiCallTimeout().orElse(LONGEST));
        if (left.isZero()) {
            throw ApiCallTimeoutException.create(0);
        }
        // The SDK rounds down to milliseconds, and a call that is cut off must find that its deadline has passed.
        return request.toBuilder()
                .overrideConfiguration(
                        own.toBuilder().apiCallTimeout(left.plusMillis(2)).build())
                .build();
    }
}
