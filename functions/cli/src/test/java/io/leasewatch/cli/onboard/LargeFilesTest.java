package io.leasewatch.cli.onboard;

import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.cli.Main;
import io.leasewatch.cli.Run;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LargeFilesTest extends WithTheCommands {
    @Test
    void readsALargePlanInASmallHeap() throws Exception {
        String other = "{\"values\":{\"rules\":[" + "{\"a\":{}},".repeat(100) + "{}]},\"type\":\"aws_other\"},";
        Path plan = Files.writeString(scratch.resolve("plan.json"), """
                {"planned_values": {"root_module": {"child_modules": [{"resources": [%s
                  {"address": "aws_ecs_task_definition.last", "mode": "managed", "type": "aws_ecs_task_definition", "values": {}}
                ]}]}}, "format_version": "1.2"}""".formatted(other.repeat(30_000)));
        assertThat(Files.size(plan)).isGreaterThan(28_000_000);

        Process lint = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "lint",
                        plan.toString())
                .redirectErrorStream(true)
                .start();

        assertThat(new String(lint.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                .contains("aws_ecs_task_definition.last", "0 errors");
        assertThat(lint.waitFor()).isZero();
    }

    @Test
    void refusesATemplateThatIsFarLargerThanCloudFormationTakes() throws IOException {
        assertThat(lint("stack.yaml", "Resources: {}\nDescription: " + "x".repeat(4_000_000)))
                .contains("over 1 MiB");
        assertThat(lint("stack.json", "{\"Resources\": {}, \"a\": [" + "{},".repeat(2_000_000) + "{}]}"))
                .contains("over 4 MiB");
    }

    @Test
    void refusesMergesThatMultiply() throws IOException {
        String doubling = IntStream.range(0, 60)
                .mapToObj(n -> "m%d: &m%1$d {<<: [*m%d, *m%2$d]}\n".formatted(n + 1, n))
                .collect(Collectors.joining());

        assertThat(lint("stack.yaml", "m0: &m0 {a: b}\n" + doubling)).contains("aliases expand");
    }

    @Test
    void aMappingsOwnKeyWinsOverAMergedOneAndAnEarlierMergeOverALater() throws IOException {
        assertThat(lint("stack.yaml", """
                a: &a {Type: "AWS::ECS::TaskDefinition"}
                b: &b {Type: "AWS::SQS::Queue", Properties: {ContainerDefinitions: !Ref Later}}
                Resources:
                  First: {<<: [*a, *b]}
                  Second: {<<: [*b, *a]}
                  Own: {<<: *b, Type: "AWS::ECS::TaskDefinition"}
                """)).contains("First", "Own").doesNotContain("Second");
    }

    private String lint(String name, String text) throws IOException {
        return Run.of(
                        new LintCommand(),
                        Files.writeString(scratch.resolve(name), text).toString())
                .out();
    }
}
