package io.leasewatch.adapters.dynamodb;

import io.leasewatch.core.state.Control;
import io.leasewatch.core.text.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The operator's orders, one for each kind and target. Sweeps only read them. */
public final class DynamoControls {
    private static final String CONTROL = "control";
    /** A reset must outlast any outage of the sweep that is to apply it. */
    private static final Duration KEPT = Duration.ofDays(30);

    private final Table table;

    public DynamoControls(Table table) {
        this.table = table;
    }

    /**
     * Those that have run out are among them until DynamoDB removes them. One of a kind that this build does not know is left out, so that a
     * newer command line can't stop the sweeps.
     */
    public List<Control> all() {
        return table.query(CONTROL).stream().flatMap(this::read).toList();
    }

    private Stream<Control> read(Item item) {
        String[] key = item.sk().split("#", 2);
        if (Stream.of(Control.Kind.values()).map(Words::of).noneMatch(key[0]::equals)) {
            table.skipped("the table's item " + item
                    + " is a control that this leasewatch does not know and ignores; upgrade it");
            return Stream.empty();
        }
        Optional<Control> control = table.readable(item, Control.class).findFirst();
        if (control.isEmpty() && key[0].equals(Words.of(Control.Kind.PAUSE))) {
            // Its key still says what it covers. It lasts until it is resumed or deleted.
            return Stream.of(new Control(
                    Control.Kind.PAUSE,
                    key[key.length - 1],
                    Instant.EPOCH,
                    null,
                    "an operator",
                    "the table's item " + item + " can't be read"));
        }
        return control.stream();
    }

    public void put(Control control) {
        table.put(Item.of(CONTROL, sortKey(control), control)
                .expiring(Objects.requireNonNullElse(control.until(), control.at())
                        .plus(KEPT)));
    }

    public void remove(Control control) {
        table.delete(Item.key(CONTROL, sortKey(control)), Table.Guard.NONE);
    }

    private static String sortKey(Control control) {
        return Words.of(control.kind()) + "#" + control.target();
    }
}
