package io.leasewatch.cli.account;

import io.leasewatch.cli.report.ServiceName;
import io.leasewatch.core.UserError;
import io.leasewatch.core.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Option;

/** The {@code --cluster} option. */
public final class Clusters {
    private static final Pattern FORM = Pattern.compile("(?:arn:[^/]+:cluster/)?([\\w-]{1,255})");

    @Option(
            names = "--cluster",
            split = ",",
            paramLabel = "CLUSTER",
            description =
                    "Check only these ECS clusters. Default: those that the stack watches, or all clusters if no stack is given.")
    private List<String> typed = new ArrayList<>();

    /** Empty if none was named. */
    public List<String> names() {
        return typed.stream().map(Clusters::name).distinct().toList();
    }

    /** Those that were named, or else the fewest that are sure to hold these services. */
    public List<String> holding(List<ServiceName> services) {
        return !typed.isEmpty() || services.stream().anyMatch(service -> service.cluster() == null)
                ? names()
                : services.stream().map(ServiceName::cluster).distinct().toList();
    }

    private static String name(String text) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches()) {
            throw new UserError(Words.quote(text) + " is not a cluster; give its name or its ARN");
        }
        return parts.group(1);
    }
}
