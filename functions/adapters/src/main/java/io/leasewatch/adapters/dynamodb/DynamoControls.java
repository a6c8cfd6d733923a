package io.leasewatch.adapters.dynamodb;

import io.leasewatch.core.state.Control;
import io.leasewatch.core.text.Words;
import java.time.Duration;
import java.util.List;
import java.util.Objects;

/** The operator's orders, one for each kind and target. Sweeps only read them. */
public final class DynamoControls {
    private static final String CONTROL = "control";
    /** A reset must outlast any outage of the sweep that is to apply it. */
    private static final Duration KEPT = Duration.ofDays(30);

    private final Table table;

    public DynamoControls(Table table) {
        this.table = table;
    }

    /** Those that have run out are among them until DynamoDB removes them. */
    public List<Control> all() {
        return table.query(CONTROL).stream()
                .map(item -> item.content(Control.class))
                .toList();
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
