package io.leasewatch.adapters.dynamodb;

import io.leasewatch.core.UserError;
import io.leasewatch.core.compare.SecretPath;
import io.leasewatch.core.state.ReplaceRequest;
import java.util.List;

/** The operators' requests to replace, one for each path. Sweeps only read them. */
public final class DynamoReplaceRequests {
    private static final String REPLACE = "replace";

    private final Table table;

    public DynamoReplaceRequests(Table table) {
        this.table = table;
    }

    /** Those that have run out are among them until DynamoDB removes them. */
    public List<ReplaceRequest> all() {
        return table.query(REPLACE).stream()
                .flatMap(
                        item -> table.readable(item, ReplaceRequest.class).filter(request -> namesAPath(request, item)))
                .toList();
    }

    public void put(ReplaceRequest request) {
        table.put(Item.of(REPLACE, request.path(), request).expiring(request.until()));
    }

    public void remove(ReplaceRequest request) {
        table.delete(Item.key(REPLACE, request.path()), Table.Guard.NONE);
    }

    private boolean namesAPath(ReplaceRequest request, Item item) {
        try {
            var unused = SecretPath.parse(request.path());
            return true;
        } catch (UserError e) {
            table.skipped(item.damaged().why());
            return false;
        }
    }
}
