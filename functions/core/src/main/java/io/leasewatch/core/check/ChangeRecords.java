package io.leasewatch.core.check;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Answers;
import io.leasewatch.core.source.ChangeRecord;
import io.leasewatch.core.source.Question;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Dates the changes of sources that keep no history, by comparing each with how sweeps last saw it. */
final class ChangeRecords {
    private ChangeRecords() {}

    /**
     * Without the earlier records, such a source counts as unreachable: each sweep would give a change a new date, and act on it again.
     *
     * @param unsaved is given the records that differ from the stored ones
     */
    static Answers dated(
            Map<Question, Answer> heard,
            Supplier<Map<String, ChangeRecord>> table,
            Instant now,
            List<ChangeRecord> unsaved) {
        List<Answer.Current> current = heard.values().stream()
                .filter(Answer.Current.class::isInstance)
                .map(Answer.Current.class::cast)
                .toList();
        Map<String, ChangeRecord> records = new TreeMap<>();
        try {
            Map<String, ChangeRecord> stored = current.isEmpty() ? Map.of() : table.get();
            current.forEach(answer ->
                    records.putIfAbsent(answer.name(), ChangeRecord.after(stored.get(answer.name()), answer, now)));
            records.values().stream()
                    .filter(each -> !each.equals(stored.get(each.current().name())))
                    .forEach(unsaved::add);
            return Answers.of(heard, records);
        } catch (Unavailable e) {
            Map<Question, Answer> answers = new HashMap<>(heard);
            answers.replaceAll((question, answer) ->
                    answer instanceof Answer.Current ? Answer.Unreachable.byFault(e.why()) : answer);
            return Answers.of(answers, Map.of());
        }
    }
}
