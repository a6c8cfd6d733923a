package io.leasewatch.sandbox.aws;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.iam.Access;
import io.leasewatch.sandbox.process.Processes;
import io.leasewatch.sandbox.process.Server;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The {@code AWS_ENDPOINT_URL} of everything in the sandbox. A call is checked against its caller's rights, meets the
 * faults in force, goes to its handler or else to moto, and is recorded. Signatures are not verified.
 */
public final class Gateway {
    private record Route(Function<Request, List<Access>> needs, Handler handler) {}

    private final Map<String, Route> routes = new ConcurrentHashMap<>();
    private final List<Fault> faults = new CopyOnWriteArrayList<>();
    private final Collection<Call> calls = new ConcurrentLinkedQueue<>();
    private final Collection<BusEvent> events = new ConcurrentLinkedQueue<>();
    private final Place place;
    private final Map<Place, Gateway> places;
    private final Moto moto;
    private final Identities identities;
    private final Processes processes;
    private final Route toMoto;
    private final String url;
    private final Queues queues;
    private final Tables tables;

    public Gateway(Processes processes) {
        this(processes, Place.FIRST, null);
    }

    /** Another account or Region. Each gateway's address serves them all, by a call's credentials and signing Region. */
    public Gateway beside(Place other) {
        if (places.containsKey(other)) {
            throw new IllegalArgumentException("The sandbox already has " + other);
        }
        return new Gateway(processes, other, this);
    }

    private Gateway(Processes processes, Place place, @Nullable Gateway first) {
        this.processes = processes;
        this.place = place;
        places = first == null ? new ConcurrentHashMap<>() : first.places;
        moto = first == null ? new Moto(processes) : first.moto;
        identities = new Identities(this, first == null ? null : first.identities);
        places.put(place, this);
        toMoto = new Route(Needs::of, moto);
        url = processes.serve("aws", this::serve).url();
        queues = new Queues(moto, url, place.account());
        handle("sts:AssumeRole", request -> identities.assumeRole(request, moto));
        handle("sqs", queues::handle);
        tables = new Tables(this, moto);
        handle("dynamodb", tables);
        handle("secretsmanager:ListSecretVersionIds", request -> SecretVersions.list(request, moto, this));
        handle("events:PutEvents", request -> {
            Reply reply = moto.handle(request);
            events.addAll(BusEvent.accepted(request, reply));
            return reply;
        });
    }

    /** Such as {@code http://127.0.0.1:40123}. */
    public String url() {
        return url;
    }

    public Place place() {
        return place;
    }

    public Identities identities() {
        return identities;
    }

    public Tables tables() {
        return tables;
    }

    public Queues queues() {
        return queues;
    }

    /** The variables with which an SDK or the AWS CLI calls as this caller. */
    public Map<String, String> environment(Caller caller) {
        Map<String, String> variables = new HashMap<>(Map.of(
                "AWS_ENDPOINT_URL",
                url,
                "AWS_REGION",
                place.region(),
                "AWS_DEFAULT_REGION",
                place.region(),
                "AWS_EC2_METADATA_DISABLED",
                "true",
                "AWS_ACCESS_KEY_ID",
                caller.accessKey(),
                "AWS_SECRET_ACCESS_KEY",
                caller.secretKey()));
        if (!caller.sessionToken().isEmpty()) {
            variables.put("AWS_SESSION_TOKEN", caller.sessionToken());
        }
        return variables;
    }

    /** Takes over an action, such as {@code ssm:SendCommand}, or what is left of a service, such as {@code ecs}. */
    public void handle(String name, Handler handler) {
        handle(name, Needs::of, handler);
    }

    /** The same, saying which rights each call needs, with their resources and condition keys. */
    public void handle(String name, Function<Request, List<Access>> needs, Handler handler) {
        routes.put(name, new Route(needs, handler));
    }

    /** Plans a fault for an action ({@code ecs:StopTask}), a service ({@code ecs}) or everything ({@code *}). */
    public FaultPlan on(String name) {
        return new FaultPlan(name, faults);
    }

    /** The calls so far. */
    public Calls calls() {
        return new Calls(List.copyOf(calls));
    }

    /** The events that EventBridge has accepted so far. */
    public List<BusEvent> events() {
        return List.copyOf(events);
    }

    /** Makes a call as this caller, with rights, faults and the record all in play. An error comes back as a reply. */
    public Reply call(Caller caller, String name, JsonNode input) {
        return dispatch(Request.of(caller, place.region(), name, input));
    }

    /** Makes a call to set things up or look at them: unchecked, unfaulted and unrecorded. An error is thrown. */
    public Reply admin(String name, JsonNode input) {
        Reply reply = direct(name, input);
        if (!reply.succeeded()) {
            throw new IllegalStateException(name + " failed with " + reply.status() + ": " + reply.body());
        }
        return reply;
    }

    Reply direct(String name, JsonNode input) {
        Request request = Request.of(Caller.user("sandbox", place.account()), place.region(), name, input);
        return answer(route(request).handler(), request);
    }

    /** A Region that was never added is served by another of its account, as IAM and STS are global. */
    Optional<Gateway> at(Place wanted) {
        return Optional.ofNullable(places.get(wanted))
                .or(() -> Stream.concat(Stream.of(this), places.values().stream())
                        .filter(other -> other.place.account().equals(wanted.account()))
                        .findFirst());
    }

    private void serve(HttpExchange exchange) throws IOException {
        Reply reply;
        try {
            reply = Request.read(exchange, identities::caller)
                    .map(request -> at(request.place()).orElse(this).dispatch(request))
                    .orElseGet(() -> refusal(403, "MissingAuthenticationTokenException", "The request is not signed."));
        } catch (IllegalArgumentException e) {
            reply = refusal(400, "SerializationException", String.valueOf(e.getMessage()));
        }
        if (!reply.equals(Reply.LOST)) {
            exchange.getResponseHeaders()
                    .set("x-amzn-RequestId", UUID.randomUUID().toString());
            Server.reply(exchange, reply.status(), reply.headers(), reply.body());
        }
    }

    private static Reply refusal(int status, String code, String message) {
        return new Reply(
                status,
                Map.of(),
                Json.object("__type", code, "message", message).toString());
    }

    private Reply dispatch(Request request) {
        Instant at = Instant.now();
        Route route = route(request);
        List<String> resources = new ArrayList<>();
        Reply reply = answer(
                asked -> {
                    List<Access> needs = route.needs().apply(asked);
                    needs.forEach(access -> resources.add(access.resource()));
                    for (Access access : needs) {
                        if (!identities.authorize(asked.caller(), access)) {
                            throw AwsError.denied(asked, access);
                        }
                    }
                    return withFaults(route.handler()).handle(asked);
                },
                request);
        calls.add(new Call(
                at, request, List.copyOf(resources), reply.status(), bytes(request.body()), bytes(reply.body())));
        return reply;
    }

    private Handler withFaults(Handler real) {
        Handler chain = request -> answer(real, request);
        for (Fault fault : faults) {
            chain = fault.around(chain);
        }
        return chain;
    }

    private Reply answer(Handler handler, Request request) {
        try {
            return handler.handle(request);
        } catch (AwsError e) {
            return e.toReply(request);
        } catch (RuntimeException e) {
            if (!processes.isClosed() && !Thread.currentThread().isInterrupted()) {
                System.getLogger("sandbox").log(System.Logger.Level.ERROR, "The sandbox failed at " + request, e);
            }
            return new AwsError(500, "InternalFailure", "The sandbox failed: " + e).toReply(request);
        }
    }

    private Route route(Request request) {
        return routes.getOrDefault(request.name(), routes.getOrDefault(request.service(), toMoto));
    }

    private static int bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8).length;
    }
}
