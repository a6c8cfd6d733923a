package io.leasewatch.core.compare;

import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.text.Times;
import java.util.Optional;

/** Whether the role that issued a lease or a certificate could give a new task another. */
final class Issuing {
    private Issuing() {}

    /** Adds a finding if the role can't issue, or if a fault hid it. Its limits would then be hidden too. */
    static CredentialCheck check(CredentialCheck check, SecretUnderReview review) {
        String path = check.source();
        Answer answer = review.answers().at(path);
        if (answer instanceof Answer.Unreachable unreachable) {
            boolean said = check.findings().stream().anyMatch(Finding::holdsRestart);
            return unreachable.setUpGap() || said
                    ? check
                    : check.with(review.unknown(Reason.SOURCE_UNREACHABLE, path + ": " + unreachable.why()));
        }
        return obstacle(path, answer, review)
                .map(detail -> check.with(review.unknown(Reason.SOURCE_DELETED, detail)))
                .orElse(check);
    }

    static String notMounted(String path) {
        return "this Vault has no secrets engine at " + path
                + "; enable it again, or check that the task uses this Vault and namespace";
    }

    static String caEnds(String path, Answer.Role.Issuer issuer) {
        return "the CA behind %s ends at %s, too soon to issue another certificate; rotate the CA"
                .formatted(path, Times.format(issuer.endsAt()));
    }

    private static Optional<String> obstacle(String path, Answer answer, SecretUnderReview review) {
        if (answer instanceof Answer.Absent absent) {
            return Optional.of(
                    absent.wholeMount()
                            ? notMounted(path)
                            : "the role behind " + path + " is deleted; create it again");
        }
        if (!(answer instanceof Answer.Role role)) {
            return Optional.empty();
        }
        if (role.issuer() != null && Times.reached(role.issuer().endsAt(), review.now())) {
            return Optional.of(caEnds(path, role.issuer()));
        }
        return Optional.ofNullable(role.obstacle()).map(why -> path + " can issue nothing: " + why);
    }
}
