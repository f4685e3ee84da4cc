//! A file that is large enough for the GPU to build its graph, and to keep it.

use crate::support::Shell;

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn every_command_answers_on_gpu_as_on_the_cpu() {
    let (shell, mut random) = (Shell::on("gpu"), fastrand::Rng::with_seed(1));
    let mut id = || 7 * (random.u32(..200) * random.u32(..200));
    let rows = (0..100_000).map(|_| format!("{} {}\n", id(), id()));
    shell.write("g.el", "7 14\n".to_owned() + &String::from_iter(rows));
    shell.write("edge", "7 14\n");
    for line in [
        "run g.el --validate -o -",
        "run g.el --avoid 0 -o -",
        "run g.el --source 7 --avoid-edges-file edge -o -",
        "pairs g.el --source 7 --target 14 --validate -o -",
        "batch g.el --sample 3 --depths --validate -o -",
        "components g.el --validate -o -",
        "path g.el --source 7 --target 14 --validate",
    ] {
        let on_cpu = shell.run(&format!("{line} --backend cpu"));
        assert!(shell.run(line).text() == on_cpu.text(), "{line}");
    }
}
