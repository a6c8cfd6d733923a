package io.leasewatch.sandbox.aws;

/** Answers a call, or throws an {@link AwsError}. */
@FunctionalInterface
public interface Handler {
    Reply handle(Request request);
}
