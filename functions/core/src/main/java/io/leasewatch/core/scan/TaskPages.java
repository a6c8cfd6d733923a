package io.leasewatch.core.scan;

import io.leasewatch.core.fleet.TaskList;
import io.leasewatch.core.state.Bookmark;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Goes through one of ECS's lists a page at a time, and keeps what a later sweep needs in order to go on from any task. */
final class TaskPages implements Iterator<List<String>> {
    private record Listed(@Nullable String token, List<String> arns) {}

    private final String cluster;
    private final Function<@Nullable String, TaskList.Page> fetch;
    private final String firstTask;
    private final List<Listed> listed = new ArrayList<>();
    private @Nullable String token;
    private boolean ended;

    TaskPages(Bookmark from, Function<@Nullable String, TaskList.Page> fetch) {
        this.cluster = from.cluster();
        this.token = from.page();
        this.firstTask = from.task();
        this.fetch = fetch;
    }

    @Override
    public boolean hasNext() {
        return !ended;
    }

    @Override
    public List<String> next() {
        if (ended) {
            throw new NoSuchElementException();
        }
        TaskList.Page page = fetch.apply(token);
        List<String> arns = page.arns().stream()
                .filter(arn -> !listed.isEmpty() || arn.compareTo(firstTask) >= 0)
                .sorted()
                .toList();
        listed.add(new Listed(token, arns));
        token = page.next();
        ended = token == null;
        return arns;
    }

    /** Each task that has been listed, in order. */
    Stream<Bookmark> tasks() {
        return listed.stream()
                .flatMap(page -> page.arns().stream().map(arn -> new Bookmark(cluster, page.token(), arn, null)));
    }

    /** Where the pages that have not been fetched begin. */
    Optional<Bookmark> rest() {
        return ended
                ? Optional.empty()
                : Optional.of(new Bookmark(cluster, token, listed.isEmpty() ? firstTask : "", null));
    }
}
