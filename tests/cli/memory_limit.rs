//! `--memory-limit`.

use crate::support::Shell;
use serde_json::Value;

fn least(shell: &Shell, graph: &str) -> [u64; 2] {
    let info = shell.json(&format!("info {graph} --backend cpu"));
    ["device_bytes", "host_bytes"].map(|key| info["lists_on_host"][key].as_u64().unwrap())
}

#[test]
fn a_size_has_any_usual_unit_and_the_cpu_has_no_limit() {
    let shell = Shell::new();
    for size in ["6GiB", "1.5gb", "800M", "0"] {
        let summary = shell.json(&format!("run chain:5 --memory-limit {size}"));
        assert_eq!(summary["reached"], 5);
    }
    for size in ["lots", "6GiBs", "-1", ""] {
        let line = format!("run chain:5 --memory-limit={size}");
        shell.run(&line).fails(2, "such as 6GiB");
    }
}

#[test]
fn info_gives_the_least_that_lists_need() {
    let shell = Shell::new();
    let (info, [device, host]) = (
        shell.json("info dkron:8 --backend cpu"),
        least(&shell, "dkron:8"),
    );
    let number = |value: &Value| value.as_u64().unwrap();
    assert_eq!(host, 8 * number(&info["arcs"]));
    let without_indexes =
        number(&info["device_bytes"]) - number(&info["device_memory"]["index_bytes"]);
    assert_eq!(device + host, without_indexes);
    let text = shell.run("info dkron:8 --backend cpu");
    assert!(text.text().contains("of lists in host memory"));
    assert!(shell.json("info open:4x4 --backend cpu")["lists_on_host"].is_null());
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn commands_keep_to_it_on_gpu() {
    let shell = Shell::on("auto");
    let [device, host] = least(&shell, "kron:18");
    let limit = device + host / 2;
    let row = &shell.json(&format!(
        "bench kron:18 --searches 2 --memory-limit {limit}"
    ))["results"][0];
    assert_eq!(row["backend"], "gpu");
    assert!(row["device_bytes"].as_u64() <= Some(limit) && row["host_bytes"].as_u64() > Some(0));
    for job in [
        "run kron:18 --parents --validate",
        "batch kron:18 --source 1",
        "graph500 --scale 18",
    ] {
        let finished = shell.run(&format!(
            "{job} --backend gpu --json --memory-limit {limit}"
        ));
        assert_eq!(finished.json()["backend"], "gpu");
        assert!(finished.stderr.contains("stay in host memory"), "{job}");
    }

    let too_little = format!("run kron:18 --device 0 --memory-limit {}", device - 1);
    assert_eq!(shell.json(&too_little)["backend"], "cpu");
    shell
        .run(&format!("{too_little} --backend gpu"))
        .fails(1, "memory limit");
}
