package io.leasewatch.adapters.dynamodb;

import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Jackson leaves a missing field null. A record that lacks a part which is not {@link Nullable} would fail far from its item. */
final class RequiredParts {
    private record Part(Method accessor, boolean optional) {}

    private static final ClassValue<List<Part>> PARTS = new ClassValue<>() {
        @Override
        protected List<Part> computeValue(Class<?> type) {
            return Stream.of(type.getRecordComponents())
                    .map(RequiredParts::part)
                    .toList();
        }
    };

    private RequiredParts() {}

    /** Whether the value, and everything in it, has every part that it must have. */
    static boolean present(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            return present(map.values());
        }
        if (value instanceof Collection<?> all) {
            return all.stream().allMatch(RequiredParts::present);
        }
        if (value instanceof Record) {
            for (Part part : PARTS.get(value.getClass())) {
                Object held = read(part, value);
                if (held == null ? !part.optional() : !present(held)) {
                    return false;
                }
            }
        }
        return value != null;
    }

    private static Part part(RecordComponent component) {
        Method accessor = component.getAccessor();
        accessor.setAccessible(true);
        return new Part(accessor, component.getAnnotatedType().isAnnotationPresent(Nullable.class));
    }

    private static @Nullable Object read(Part part, Object record) {
        try {
            return part.accessor().invoke(record);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
