package io.leasewatch.core.scan;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * Something in a cluster that could not be read. The tasks that it concerns are not judged.
 *
 * @param account with the Region, present only in a report on several places
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Gap(
        String cluster,
        String detail,
        @Nullable String account,
        @Nullable String region) {
    public static final String EVERY_CLUSTER = "*";

    public Gap(String cluster, String detail) {
        this(cluster, detail, null, null);
    }
}
