package io.leasewatch.core.compare;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The secret or parameter that a {@code valueFrom} names, without its JSON key, stage or version.
 *
 * @param reference its ARN, or its name if it was not given by ARN
 * @param place its Region and account; empty if it was not given by ARN
 * @param name for a secret's ARN, with the six characters that Secrets Manager adds, if the ARN has them
 */
record InjectedName(String reference, boolean secret, String place, String name) {
    private static final Pattern FORM = Pattern.compile(
            "(?<reference>(?:arn:[\\w-]+:(?<service>secretsmanager|ssm):(?<place>[a-z0-9-]+:\\d+):(?:secret:|parameter(?=/)))?"
                    + "(?!arn:)(?<name>[\\w/+=.@!-]+))(?::.*)?");
    private static final String SECRET_AS_PARAMETER = "aws/reference/secretsmanager/";

    static Optional<InjectedName> of(String valueFrom) {
        Matcher parts = FORM.matcher(valueFrom);
        if (!parts.matches()) {
            return Optional.empty();
        }
        String name = SecretPath.tidy(parts.group("name"));
        boolean referred = name.startsWith(SECRET_AS_PARAMETER);
        return Optional.of(new InjectedName(
                parts.group("reference"),
                referred || "secretsmanager".equals(parts.group("service")),
                Objects.requireNonNullElse(parts.group("place"), ""),
                referred ? name.substring(SECRET_AS_PARAMETER.length()) : name));
    }

    /** Whether two references are to one secret or parameter. */
    static boolean same(String one, String other) {
        return of(one).flatMap(first -> of(other).filter(first::sameAs)).isPresent();
    }

    /** The names that a person may know it by. */
    Set<String> spellings() {
        return secret
                ? Set.copyOf(List.of(name, withoutSuffix(), SECRET_AS_PARAMETER + withoutSuffix()))
                : Set.of(name);
    }

    private boolean sameAs(InjectedName other) {
        return secret == other.secret
                && (place.isEmpty() || other.place.isEmpty() || place.equals(other.place))
                && (name.equals(other.name)
                        || withoutSuffix().equals(other.name)
                        || name.equals(other.withoutSuffix()));
    }

    private String withoutSuffix() {
        return reference.contains(":secretsmanager:") ? name.replaceFirst("-\\p{Alnum}{6}$", "") : name;
    }
}
