package io.leasewatch.core.receipt;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a reporter says about orders. One that can't read the orders table lists no command.
 *
 * @param commands the names of those that the task definition allows
 * @param renders whether one of the Agent's templates takes a request to render now
 * @param every how often it polls while it has nothing to wait for
 * @param done the last order of each command, once it has ended
 */
public record OrderReport(Set<String> commands, boolean renders, Duration every, List<Done> done) {
    public static final OrderReport NONE = new OrderReport(Set.of(), false, Duration.ZERO, List.of());

    /**
     * @param order its expiry, in epoch seconds
     * @param outcome one of the hook's words; untrusted
     * @param code an exit code or an HTTP status
     * @param outdated the digests of the renders whose certificate the app still did not serve afterwards
     * @param unopened the digests of the renders that nobody opened afterwards
     */
    public record Done(
            String command, long order, String outcome, int code, Set<String> outdated, Set<String> unopened) {}

    /** What can't be read counts as absent, and never spoils the receipt. */
    static OrderReport parse(JsonNode node) {
        return new OrderReport(
                words(node.path("commands")),
                node.path("renders").asBoolean(),
                Duration.ofSeconds(node.path("every").asInt()),
                node.path("done")
                        .valueStream()
                        .map(each -> new Done(
                                each.path("command").asText(),
                                each.path("order").asLong(),
                                each.path("outcome").asText(),
                                each.path("code").asInt(),
                                words(each.path("outdated")),
                                words(each.path("unopened"))))
                        .toList());
    }

    public static OrderReport of(ReceiptStatus status) {
        return status instanceof ReceiptStatus.Filed filed ? filed.receipt().orders() : NONE;
    }

    public Optional<Done> find(String command, long order) {
        return done.stream()
                .filter(each -> each.command().equals(command) && each.order() == order)
                .findFirst();
    }

    private static Set<String> words(JsonNode text) {
        return Stream.of(text.asText().split(" "))
                .filter(word -> !word.isEmpty())
                .collect(Collectors.toUnmodifiableSet());
    }
}
