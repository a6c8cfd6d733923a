package io.leasewatch.adapters.dynamodb;

import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.reload.Route;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.StackState;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads items that a newer release wrote, as after a rollback. The parts with a word that this build does not know are
 * left out and reported, and the rest is used, so that the service is still watched.
 */
final class UnknownWords {
    private UnknownWords() {}

    /** A claim that this build can't follow may be a restart, so the service counts as restarting until it is steady. */
    static ServiceState serviceState(Item item, Consumer<String> unknown) {
        StoredJson.Read<ServiceState> read = item.read(ServiceState.class, unknown);
        ServiceState state = read.value();
        if (read.unknown().isEmpty()) {
            return state;
        }
        if (read.unknown().containsKey("claim")) {
            state = state.withClaim(null).withSetbacks(state.setbacks().withUnsettled(true));
        }
        return state.withFindings(state.findings().stream()
                        .filter(finding -> finding.reason() != null)
                        .toList())
                .withUnsent(state.unsent().stream()
                        .filter(event -> event.type() != null)
                        .toList());
    }

    static StackState memory(Item item, Consumer<String> unknown) {
        StackState memory = item.read(StackState.class, unknown).value();
        Settings deployed = memory.deployed();
        if (deployed == null) {
            return memory;
        }
        Set<Route> routes = deployed.routes().stream().filter(Objects::nonNull).collect(Collectors.toSet());
        return new StackState(
                memory.vault(),
                memory.vaultSince(),
                memory.lastSweep(),
                memory.nextCluster(),
                new Settings(
                        deployed.clusters(),
                        deployed.enforcing(),
                        deployed.budget(),
                        routes,
                        deployed.ignoredSecrets(),
                        deployed.ownerTag()));
    }

    /** For the history. An event of an unknown type is left out, and an unknown reason or action is left blank. */
    static Stream<Event> eventToShow(Item item) {
        return Stream.of(item.read(Event.class, unknown -> {}).value()).filter(event -> event.type() != null);
    }

    /** For the outbox. An event that this build would publish with a part missing is left for a newer one. */
    static Stream<Event> eventToPublish(Item item) {
        StoredJson.Read<Event> read = item.read(Event.class, unknown -> {});
        return read.unknown().isEmpty() ? Stream.of(read.value()) : Stream.empty();
    }
}
