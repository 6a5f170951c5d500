// REQUIRES: rustc
// The link step of rustc's own ThinLTO, over several codegen units, runs hone too.
// RUN: env RUSTC_BOOTSTRAP=1 rustc -O -Zllvm-plugins=%plugin %s -o %t 2>&1 | count 0
// RUN: %t | FileCheck %s
// RUN: llvm-readelf -p .comment %t | grep 'hone [0-9]'
// CHECK: 30 true

fn main() {
    let squares: Vec<usize> = (std::env::args().count()..5).map(|x| x * x).collect();
    let overran = std::panic::catch_unwind(|| squares[squares.len()]).is_err();
    println!("{} {}", squares.iter().sum::<usize>(), overran);
}
