package io.leasewatch.core.state;

import io.leasewatch.core.compare.CredentialCheck;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.judge.JudgedSecret;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The secrets that an event is about.
 *
 * @param names as they are labelled
 * @param sources their paths in Vault, or what ECS injects them from
 */
public record SecretNames(List<String> names, List<String> sources) {
    /** This limit applies to each list. Events wait in their service's item, which DynamoDB limits to 400 KB. */
    private static final int MOST_CHARACTERS = 500;

    public static SecretNames of(Collection<String> names, Collection<String> sources) {
        return new SecretNames(thoseThatFit(names), thoseThatFit(sources));
    }

    /** Returns the names and sources of the stale secrets among these. */
    public static SecretNames ofStale(Stream<JudgedSecret> secrets) {
        List<JudgedSecret> stale =
                secrets.filter(secret -> !secret.staleFindings().isEmpty()).toList();
        return of(
                stale.stream().map(secret -> secret.policy().name()).toList(),
                stale.stream()
                        .flatMap(SecretNames::suspects)
                        .map(CredentialCheck::source)
                        .toList());
    }

    /** When only the file is known to have changed, any of its sources may be the cause. */
    private static Stream<CredentialCheck> suspects(JudgedSecret secret) {
        List<CredentialCheck> stale = secret.checks().stream()
                .filter(check -> check.findings().stream().anyMatch(Finding::stale))
                .toList();
        return (stale.isEmpty() ? secret.checks() : stale).stream();
    }

    private static List<String> thoseThatFit(Collection<String> all) {
        List<String> kept = new ArrayList<>();
        int room = MOST_CHARACTERS;
        for (String text : new TreeSet<>(all)) {
            if (text.length() <= room) {
                kept.add(text);
                room -= text.length() + "\"\",".length();
            }
        }
        return List.copyOf(kept);
    }
}
