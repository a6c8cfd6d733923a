package io.leasewatch.cli.adopt;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A value in an Agent's configuration. Keys match in any letter case, as they do for the Agent. */
sealed interface Hcl {
    /** How a scalar was written. */
    enum Style {
        BARE,
        QUOTED,
        HEREDOC
    }

    /** A string, number or flag, with its place in the file. A heredoc ends with its marker. */
    record Scalar(int start, int end, Style style, String text) implements Hcl {}

    record Sequence(List<Hcl> members) implements Hcl {}

    /** A setting or a stanza. */
    record Item(int start, String key, Hcl value) {}

    /** @param label the word between a stanza's name and its brace, as in {@code method "aws"} */
    record Block(int start, @Nullable String label, List<Item> items) implements Hcl {
        Stream<Hcl> all(String key) {
            return items.stream()
                    .filter(item -> item.key().equalsIgnoreCase(key))
                    .flatMap(item ->
                            item.value() instanceof Sequence list ? list.members().stream() : Stream.of(item.value()));
        }

        Stream<Block> blocks(String key) {
            return all(key).filter(Block.class::isInstance).map(Block.class::cast);
        }

        Stream<Scalar> scalars(String key) {
            return all(key).filter(Scalar.class::isInstance).map(Scalar.class::cast);
        }

        /** The last value of a setting, unless that is empty or null. */
        Optional<Scalar> scalar(String key) {
            return scalars(key)
                    .reduce((earlier, later) -> later)
                    .filter(value -> !value.text().isEmpty()
                            && !(value.style() == Style.BARE && value.text().equals("null")));
        }

        Optional<String> text(String key) {
            return scalar(key).map(Scalar::text);
        }
    }
}
