package io.leasewatch.adapters.dynamodb;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.UserError;
import io.leasewatch.core.leak.SecretPath;
import io.leasewatch.core.state.ReplaceRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The operators' requests to replace, one for each path. Sweeps only read them. */
public final class DynamoReplaceRequests {
    private static final String REPLACE = "replace";

    private final Table table;

    public DynamoReplaceRequests(Table table) {
        this.table = table;
    }

    /**
     * Those that have run out are among them until DynamoDB removes them.
     *
     * @param unreadable is told of each one that is left out, so that it can't keep a sweep from its other work
     */
    public List<ReplaceRequest> all(Consumer<String> unreadable) {
        List<ReplaceRequest> requests = new ArrayList<>();
        for (Item item : table.query(REPLACE)) {
            try {
                requests.add(checked(item.content(ReplaceRequest.class), item));
            } catch (Unavailable e) {
                unreadable.accept(e.why());
            }
        }
        return requests;
    }

    public void put(ReplaceRequest request) {
        table.put(Item.of(REPLACE, request.path(), request).expiring(request.until()));
    }

    public void remove(ReplaceRequest request) {
        table.delete(Item.key(REPLACE, request.path()), Table.Guard.NONE);
    }

    private static ReplaceRequest checked(ReplaceRequest request, Item item) {
        var damaged = new Unavailable("the table's item " + item + " is damaged; delete it, and run replace again");
        if (Stream.of(request.path(), request.at(), request.until()).anyMatch(Objects::isNull)) {
            throw damaged;
        }
        try {
            var unused = SecretPath.parse(request.path());
        } catch (UserError e) {
            throw damaged;
        }
        return request;
    }
}
