package io.leasewatch.cli.account;

import io.leasewatch.core.text.Words;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/** An enum's constants as they are typed, for shell completion. */
public abstract class Choices implements Iterable<String> {
    private final List<String> words;

    protected Choices(Enum<?>[] constants) {
        words = Arrays.stream(constants).map(Words::of).toList();
    }

    @Override
    public Iterator<String> iterator() {
        return words.iterator();
    }
}
