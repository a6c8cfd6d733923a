package io.leasewatch.cli.report;

import io.leasewatch.core.UserError;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.text.Words;
import java.util.Collection;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A service as an operator types it: {@code NAME}, {@code CLUSTER/NAME}, or its ARN.
 *
 * @param cluster absent for the service of that name in every cluster
 */
public record ServiceName(@Nullable String cluster, String name) {
    private static final Pattern FORM = Pattern.compile("(?:arn:[^/]+:service/)?(?:([\\w-]{1,255})/)?([\\w:-]{1,262})");

    public static ServiceName parse(String text) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches()) {
            throw new UserError(Words.quote(text) + " is not a service; write NAME or CLUSTER/NAME");
        }
        return new ServiceName(parts.group(1), parts.group(2));
    }

    public boolean matches(String inCluster, @Nullable String service) {
        return name.equals(service) && (cluster == null || cluster.equals(inCluster));
    }

    /** The mistake of naming it when only these others exist. */
    public UserError notAmong(Collection<ServiceId> known, String otherwise) {
        List<String> names = known.stream()
                .map(id -> cluster == null ? id.name() : id.toString())
                .toList();
        String nearest = names.isEmpty() ? null : Words.nearest(toString(), names);
        boolean close = nearest != null
                && Words.distance(toString(), nearest) <= Math.max(2, toString().length() / 2);
        return new UserError("found no service " + Words.quote(toString()) + "; "
                + (close ? "did you mean " + nearest + "?" : otherwise));
    }

    @Override
    public String toString() {
        return cluster == null ? name : cluster + "/" + name;
    }
}
