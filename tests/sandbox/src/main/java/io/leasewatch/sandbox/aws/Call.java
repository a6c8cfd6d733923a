package io.leasewatch.sandbox.aws;

import java.time.Instant;
import java.util.List;

/**
 * A call that has ended.
 *
 * @param resources the ARNs that IAM would check it against
 * @param status the HTTP status, or 0 if the reply was lost
 */
public record Call(Instant at, Request request, List<String> resources, int status, int requestBytes, int replyBytes) {
    /** Such as {@code ecs:StopTask}. */
    public String name() {
        return request.name();
    }

    public Caller caller() {
        return request.caller();
    }
}
