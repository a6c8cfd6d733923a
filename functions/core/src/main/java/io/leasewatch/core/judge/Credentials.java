package io.leasewatch.core.judge;

import io.leasewatch.core.receipt.Origin;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.VaultPath;
import java.util.ArrayList;
import java.util.List;

/** Which credentials a secret is made of: those that the task named, and those that only its labels do. */
final class Credentials {
    private Credentials() {}

    static List<Reading> read(Look look) {
        List<Credential> credentials = new ArrayList<>();
        look.origins().forEach(origin -> credentials.add(named(origin, look)));
        look.unreportedPaths()
                .forEach(path -> credentials.add(labelled(path, look.answers().at(path.path()))));
        if (look.secret().valueFrom() != null) {
            credentials.add(SightedCredential.injected(look.secret().valueFrom()));
        }
        return credentials.stream()
                .map(credential -> credential.read(look))
                .distinct()
                .toList();
    }

    static Credential named(Origin origin, Look look) {
        if (origin instanceof Origin.Lease lease) {
            return new LeaseCredential(lease);
        }
        if (origin instanceof Origin.Kv2 kv) {
            boolean pinned = kv.pinned()
                    || look.secret().paths().stream()
                            .anyMatch(path -> path.pinned() == kv.version()
                                    && look.answers().samePlace(kv.path(), path.path()));
            return new Kv2Credential(kv.path(), pinned ? kv.version() : 0, kv);
        }
        if (origin instanceof Origin.StaticRole role) {
            return new StaticRoleCredential(role.path(), role.stamp());
        }
        if (origin instanceof Origin.Certificate certificate) {
            return new CertificateCredential(certificate);
        }
        return SightedCredential.kv1(origin.path());
    }

    private static Credential labelled(VaultPath path, Answer answer) {
        if (answer instanceof Answer.Kv2) {
            return new Kv2Credential(path.path(), path.pinned(), null);
        }
        if (path.pinned() > 0
                && (answer instanceof Answer.Rotation
                        || answer instanceof Answer.Current
                        || answer instanceof Answer.Role)) {
            return look -> Reading.of(Reading.Kind.UNKNOWN, path.path(), "without versions", look.readNoEarlierThan())
                    .with(look.unknown(
                            Reason.BAD_CONFIG,
                            path + " is not in a KV v2 mount, so it has no versions; remove ?version="));
        }
        if (answer instanceof Answer.Rotation) {
            return new StaticRoleCredential(path.path(), null);
        }
        if (answer instanceof Answer.Current) {
            return SightedCredential.kv1(path.path());
        }
        if (answer instanceof Answer.Role role) {
            return new UnreportedCredential(path.path(), role);
        }
        return look -> look.unanswered(Reading.Kind.UNKNOWN, path.path(), look.readNoEarlierThan(), answer);
    }
}
