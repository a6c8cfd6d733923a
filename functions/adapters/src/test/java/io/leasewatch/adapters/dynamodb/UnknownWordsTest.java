package io.leasewatch.adapters.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.reload.Route;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.text.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A table that a newer release has written to, as after a rollback, or under a newer command line. */
class UnknownWordsTest {
    private static final Instant THEN = Instant.parse("2026-01-01T00:00:00Z");

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aControlOfAnUnknownKindIsReportedAndTheOthersStillApply(int format) {
        Store.Contents contents = contents(
                "\"expedite#*\",\"v\":1,\"doc\":{\"kind\":\"EXPEDITE\"",
                "\"drain#*\",\"v\":" + format + ",\"doc\":{\"kind\":\"DRAIN\"");

        assertThat(contents.controls())
                .extracting(Control::kind)
                .containsExactly(Control.Kind.PAUSE, Control.Kind.RESET, Control.Kind.RESET_VAULT);
        assertThat(contents.unknown()).singleElement().asString().contains("\"drain\"", "upgrade");
    }

    @Test
    void anUnknownRouteOfTheStackIsReportedAndItsVaultIsStillRemembered() {
        Store.Contents contents = contents("[\"RUN_COMMAND\",\"EXEC\"]", "[\"SIDECAR\",\"EXEC\"]");

        assertThat(contents.memory().deployed().routes()).containsExactly(Route.EXEC);
        assertThat(contents.memory().vault()).isEqualTo("5f0c/admin");
        assertThat(contents.unknown()).singleElement().asString().contains("SIDECAR");
    }

    @Test
    void aFindingWithAnUnknownReasonIsReportedAndItsServiceKeepsItsClaim() {
        Store.Contents contents = contents("\"reason\":\"RENDER_DRIFT\",\"since", "\"reason\":\"LEAKED\",\"since");

        Store.Stored api = contents.services().get(0);
        assertThat(api.problem()).isNull();
        assertThat(api.state().findings()).isEmpty();
        assertThat(api.state().claim()).isNotNull();
        assertThat(contents.unknown()).singleElement().asString().contains("prod/api", "LEAKED");
    }

    @ParameterizedTest
    @CsvSource({
        "'\"route\":\"RUN_COMMAND\"', '\"route\":\"NEW\"'",
        "'{\"action\":\"SCRIPT\",\"at', '{\"action\":\"NEW\",\"at'"
    })
    void aClaimThatCannotBeFollowedIsGivenUpAndItsServiceCountsAsRestarting(String known, String unknown) {
        Store.Contents contents = contents(known, unknown);

        Store.Stored api = contents.services().get(0);
        assertThat(api.problem()).isNull();
        assertThat(api.state().claim()).isNull();
        assertThat(api.state().disrupted()).isTrue();
        assertThat(api.state().findings()).hasSize(1);
        assertThat(contents.unknown()).singleElement().asString().contains("NEW");
    }

    @Test
    void anEventOfAnUnknownTypeHidesNoOtherEvent() {
        List<Event> all = new DynamoEventStore(table("", ""), Duration.ofDays(400)).history(THEN, THEN);

        var eventStore = new DynamoEventStore(table("FINDING_OPENED", "NEW"), Duration.ofDays(400));

        assertThat(eventStore.history(THEN, THEN))
                .isNotEmpty()
                .isEqualTo(all.stream()
                        .filter(event -> event.type() != Event.Type.FINDING_OPENED)
                        .toList());
    }

    @Test
    void aDeferredEventWithAnUnknownWordIsLeftForANewerRelease() {
        Event deferred =
                new DynamoEventStore(table("", ""), Duration.ZERO).deferred().get(0);

        assertThat(new DynamoEventStore(table(deferred.type().name(), "NEW"), Duration.ZERO).deferred())
                .isEmpty();
    }

    private static Store.Contents contents(String known, String unknown) {
        return new DynamoStore(table(known, unknown)).contents();
    }

    private static Table table(String known, String unknown) {
        String items = Json.write(Format1Test.sample("items.json"));
        assertThat(items).contains(known);
        return new Table(
                new SampleTable(Json.tree(items.replace(known, unknown)).orElseThrow()), "table");
    }
}
