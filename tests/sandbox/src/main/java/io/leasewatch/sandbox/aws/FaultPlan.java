package io.leasewatch.sandbox.aws;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.sandbox.Wait;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/** Chooses calls, and then what goes wrong with them. */
public final class FaultPlan {
    private final List<Fault> inForce;
    private Predicate<Request> matches;
    private int skip;
    private int times = Integer.MAX_VALUE;

    FaultPlan(String name, List<Fault> inForce) {
        this.inForce = inForce;
        matches = request -> name.equals("*")
                || request.name().equals(name)
                || request.service().equals(name);
    }

    /** Only calls by this caller. */
    public FaultPlan by(Caller caller) {
        return where(request -> request.caller().equals(caller));
    }

    /** Only calls that pass a test. */
    public FaultPlan where(Predicate<Request> test) {
        matches = matches.and(test);
        return this;
    }

    /** Lets this many through first. */
    public FaultPlan skip(int count) {
        skip = count;
        return this;
    }

    /** Only this many calls. */
    public FaultPlan times(int count) {
        times = count;
        return this;
    }

    /** The call has no effect, and gets this error. */
    public Fault fail(int status, String code) {
        return intercept((request, next) -> new AwsError(status, code, "Injected by the sandbox").toReply(request));
    }

    /** The call has no effect, and gets its service's throttling error. */
    public Fault throttle() {
        return intercept(
                (request, next) -> AwsError.throttled(request.service()).toReply(request));
    }

    /** The call takes effect, and then the connection is cut. */
    public Fault loseReply() {
        return intercept((request, next) -> {
            next.handle(request);
            return Reply.LOST;
        });
    }

    /** The call waits before it takes effect. */
    public Fault delay(Duration latency) {
        return before(() -> Wait.pause(latency));
    }

    /** Something happens, and then the call takes effect. */
    public Fault before(Runnable something) {
        return intercept((request, next) -> {
            something.run();
            return next.handle(request);
        });
    }

    /** Something happens, such as the caller's death, and the call never arrives. */
    public Fault instead(Runnable something) {
        return intercept((request, next) -> {
            something.run();
            return Reply.LOST;
        });
    }

    /** The call takes effect, and something happens before the caller hears of it. */
    public Fault after(Runnable something) {
        return intercept((request, next) -> {
            Reply reply = next.handle(request);
            something.run();
            return reply;
        });
    }

    /** A {@code BatchGetItem} succeeds, with the keys that pass the test left unprocessed. */
    public Fault unprocessedKeys(Predicate<JsonNode> key) {
        return intercept((request, next) -> PartialFailures.unprocessedKeys(request, next, key));
    }

    /** A {@code PutEvents} succeeds, with the entries that pass the test refused under this code. */
    public Fault failEntries(String code, Predicate<JsonNode> entry) {
        return intercept((request, next) -> PartialFailures.failedEntries(request, next, code, entry));
    }

    /** A {@code DescribeTasks} succeeds, with this task reported {@code MISSING}. */
    public Fault missingTask(String taskArn) {
        String id = taskArn.substring(taskArn.lastIndexOf('/') + 1);
        return where(request -> request.body().contains(id))
                .intercept((request, next) -> PartialFailures.missingTask(request, next, taskArn));
    }

    /** Any other fault: given the request and the real handler, it gives the reply. */
    public Fault intercept(BiFunction<Request, Handler, Reply> effect) {
        Fault fault = new Fault(matches, skip, times, effect, inForce);
        inForce.add(fault);
        return fault;
    }
}
